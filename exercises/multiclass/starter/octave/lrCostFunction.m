function [J, grad] = lrCostFunction(theta, X, y, lambda)
  % The regularised logistic cost J at theta, and its gradient.
  %
  % theta is n x 1, X is m x n with the ones column, y is m x 1 of zeros and ones.
  % J is a number and grad is n x 1.

  J = 0;
  grad = zeros(size(theta));

  % Your code goes here.

end
