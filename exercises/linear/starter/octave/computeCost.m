function J = computeCost(X, y, theta)
  % The squared-error cost J at theta: one number.
  %
  % X is m x n with the ones column, y is m x 1, theta is n x 1.

  J = 0;

  % Your code goes here.

end
