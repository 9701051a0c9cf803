function theta = perceptron(X, y, theta, alpha, num_epochs)
  % Run the perceptron rule for num_epochs passes. Returns the final theta.
  %
  % X is m x n with the ones column, y is m x 1 of zeros and ones, theta is n x 1.

  % Your code goes here.

end
