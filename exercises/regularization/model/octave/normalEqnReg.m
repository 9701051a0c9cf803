function theta = normalEqnReg(X, y, lambda)
  % The weights that minimise the regularised squared-error cost.
  L = eye(size(X, 2));
  L(1, 1) = 0;
  theta = (X' * X + lambda * L) \ (X' * y);
end
