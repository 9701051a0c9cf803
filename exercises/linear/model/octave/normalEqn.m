function theta = normalEqn(X, y)
  % The weights that minimise the squared-error cost.
  theta = pinv(X) * y;
end
