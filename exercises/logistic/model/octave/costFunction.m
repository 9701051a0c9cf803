function [J, grad] = costFunction(theta, X, y)
  % The mean logistic cost and its gradient.
  m = size(X, 1);
  h = sigmoid(X * theta);
  J = -sum(log(y .* h + (1 - y) .* (1 - h))) / m;
  grad = X' * (h - y) / m;
end
