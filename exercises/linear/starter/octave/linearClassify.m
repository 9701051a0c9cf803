function p = linearClassify(X, y, X_new)
  % Fit a line to the labels y, and use it to label each row of X_new 0 or 1.
  %
  % X is m x n and X_new is k x n, both with the ones column.
  % y is m x 1 of zeros and ones, and p is k x 1.

  p = zeros(size(X_new, 1), 1);

  % Your code goes here.

end
