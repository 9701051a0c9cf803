function theta = newton(X, y, theta, num_iters)
  % Take num_iters Newton steps on the logistic cost. Returns the final theta.
  %
  % X is m x n with the ones column, y is m x 1 of zeros and ones, theta is n x 1.

  % Your code goes here.

end
