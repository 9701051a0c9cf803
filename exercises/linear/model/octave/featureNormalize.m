function [X_norm, mu, sigma] = featureNormalize(X)
  % Give each column of X a mean of 0 and a standard deviation of 1.
  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  X_norm = (X - mu) ./ sigma;
end
