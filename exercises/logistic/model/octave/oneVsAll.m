function all_theta = oneVsAll(X, y, num_labels, lambda)
  % A row of regularised weights for each of the classes 1..num_labels.
  [m, n] = size(X);
  X = [ones(m, 1), X];
  options = optimset('GradObj', 'on', 'MaxIter', 50);
  all_theta = zeros(num_labels, n + 1);
  for k = 1:num_labels
    targets = double(y == k);
    cost = @(theta) penalisedCost(theta, X, targets, lambda);
    all_theta(k, :) = fmincg(cost, zeros(n + 1, 1), options)';
  end
end

function [J, grad] = penalisedCost(theta, X, y, lambda)
  m = size(X, 1);
  [J, grad] = costFunction(theta, X, y);
  rest = [0; theta(2:end)];
  J = J + lambda / (2 * m) * (rest' * rest);
  grad = grad(:) + lambda / m * rest;
end
