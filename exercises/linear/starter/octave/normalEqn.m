function theta = normalEqn(X, y)
  % The weights that minimise the squared-error cost.
  %
  % X is m x n with the ones column, y is m x 1, theta is n x 1.

  theta = zeros(size(X, 2), 1);

  % Your code goes here.

end
