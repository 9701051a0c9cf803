function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  % The regularised squared-error cost J at theta, and its gradient.
  m = size(X, 1);
  errors = X * theta - y;
  rest = [0; theta(2:end)];
  J = (errors' * errors + lambda * (rest' * rest)) / (2 * m);
  grad = (X' * errors + lambda * rest) / m;
end
