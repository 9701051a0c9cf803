function all_theta = oneVsAll(X, y, num_labels, lambda)
  % Train a regularised classifier for each class.
  %
  % X is m x n without the ones column, y is m x 1 of labels 1..num_labels.
  % all_theta has a row of n + 1 weights for each class, intercept first.

  all_theta = zeros(num_labels, size(X, 2) + 1);

  % Your code goes here.

end
