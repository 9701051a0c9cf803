function [J, grad] = lrCostFunction(theta, X, y, lambda)
  % The regularised logistic cost J at theta, and its gradient.
  m = size(X, 1);
  h = sigmoid(X * theta);
  rest = [0; theta(2:end)];
  J = (-sum(log(y .* h + (1 - y) .* (1 - h))) + lambda / 2 * (rest' * rest)) / m;
  grad = (X' * (h - y) + lambda * rest) / m;
end
