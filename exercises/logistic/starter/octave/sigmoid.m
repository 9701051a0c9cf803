function g = sigmoid(z)
  % The sigmoid of each element of z.
  %
  % z is a number, a vector or a matrix, and g has the same shape.

  g = zeros(size(z));

  % Your code goes here.

end
