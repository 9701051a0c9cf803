function theta = stochasticGradientAscent(X, y, theta, alpha, num_epochs)
  % Climb the log-likelihood one example at a time. Returns the final theta.
  %
  % X is m x n with the ones column, y is m x 1 of zeros and ones, theta is n x 1.

  % Your code goes here.

end
