function p = predictOneVsAll(all_theta, X)
  % The most likely class, from 1 to K, of each row of X.
  %
  % all_theta has a row of n + 1 weights for each class, intercept first.
  % X is m x n without the ones column, and p is m x 1.

  p = zeros(size(X, 1), 1);

  % Your code goes here.

end
