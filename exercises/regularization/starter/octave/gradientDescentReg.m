function [theta, J_history] = gradientDescentReg(X, y, theta, alpha, lambda, num_iters)
  % Take num_iters steps down the regularised logistic cost, from theta.
  %
  % X is m x n with the ones column, y is m x 1 of zeros and ones, theta is n x 1.
  % Returns the final theta, and J_history, num_iters x 1: the cost after each step.

  J_history = zeros(num_iters, 1);

  % Your code goes here.

end
