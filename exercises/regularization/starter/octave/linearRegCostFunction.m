function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  % The regularised squared-error cost J at theta, and its gradient.
  %
  % X is m x n with the ones column, y is m x 1, theta is n x 1.
  % J is a number and grad is n x 1.

  J = 0;
  grad = zeros(size(theta));

  % Your code goes here.

end
