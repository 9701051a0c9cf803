function all_theta = oneVsAll(X, y, num_labels, lambda)
  % Train a regularised classifier for each class.
  [m, n] = size(X);
  X = [ones(m, 1), X];
  options = optimset('GradObj', 'on', 'MaxIter', 50);
  all_theta = zeros(num_labels, n + 1);
  for k = 1:num_labels
    targets = double(y == k);
    cost = @(theta) lrCostFunction(theta, X, targets, lambda);
    all_theta(k, :) = fmincg(cost, zeros(n + 1, 1), options)';
  end
end
