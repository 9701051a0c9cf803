function ll = logLikelihood(theta, X, y)
  % The log-likelihood of theta: one number for all the examples.
  %
  % theta is n x 1, X is m x n with the ones column, y is m x 1 of zeros and ones.

  ll = 0;

  % Your code goes here.

end
