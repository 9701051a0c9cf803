function [J, grad] = textbook_cost(theta, X, y, lambda)
  % The regularised logistic cost as students write it: NaN or Inf once h rounds to 0 or 1.
  y = y(:);
  h = 1 ./ (1 + exp(-X * theta));
  rest = [0; theta(2:end)];
  J = (-y' * log(h) - (1 - y)' * log(1 - h) + lambda / 2 * (rest' * rest)) / numel(y);
  grad = (X' * (h - y) + lambda * rest) / numel(y);
end
