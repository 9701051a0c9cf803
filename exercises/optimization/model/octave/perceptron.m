function theta = perceptron(X, y, theta, alpha, num_epochs)
  % Run the perceptron rule for num_epochs passes.
  for epoch = 1:num_epochs
    for i = 1:size(X, 1)
      x = X(i, :)';
      theta = theta + alpha * (y(i) - (theta' * x >= 0)) * x;
    end
  end
end
