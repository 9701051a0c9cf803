function theta = fitLogistic(X, y)
  % The weights that minimise the logistic cost, found by fminunc.
  %
  % X is m x n with the ones column, y is m x 1 of zeros and ones, theta is n x 1.

  theta = zeros(size(X, 2), 1);

  % Your code goes here.

end
