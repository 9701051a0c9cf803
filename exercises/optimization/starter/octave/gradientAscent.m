function theta = gradientAscent(X, y, theta, alpha, num_iters)
  % Take num_iters steps up the log-likelihood, from theta. Returns the final theta.
  %
  % X is m x n with the ones column, y is m x 1 of zeros and ones, theta is n x 1.

  % Your code goes here.

end
