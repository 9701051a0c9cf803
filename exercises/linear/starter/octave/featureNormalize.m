function [X_norm, mu, sigma] = featureNormalize(X)
  % Give each column of X a mean of 0 and a standard deviation of 1.
  %
  % X and X_norm are m x n, without a ones column.
  % mu and sigma are 1 x n: each column's mean and standard deviation.

  X_norm = zeros(size(X));
  mu = zeros(1, size(X, 2));
  sigma = zeros(1, size(X, 2));

  % Your code goes here.

end
