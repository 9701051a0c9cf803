function J = computeCost(X, y, theta)
  % The squared-error cost J at theta: one number.
  errors = X * theta - y;
  J = errors' * errors / (2 * size(X, 1));
end
