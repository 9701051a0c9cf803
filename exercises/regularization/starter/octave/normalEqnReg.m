function theta = normalEqnReg(X, y, lambda)
  % The weights that minimise the regularised squared-error cost.
  %
  % X is m x n with the ones column, y is m x 1, theta is n x 1.

  theta = zeros(size(X, 2), 1);

  % Your code goes here.

end
