function p = predict(theta, X)
  % The predicted label, 0 or 1, of each row of X.
  %
  % theta is n x 1, X is m x n with the ones column, and p is m x 1.

  p = zeros(size(X, 1), 1);

  % Your code goes here.

end
