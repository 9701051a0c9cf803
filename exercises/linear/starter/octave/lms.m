function theta = lms(X, y, theta, alpha, num_epochs)
  % Run the LMS rule for num_epochs passes. Returns the final theta.
  %
  % X is m x n with the ones column, y is m x 1, theta is n x 1.

  % Your code goes here.

end
