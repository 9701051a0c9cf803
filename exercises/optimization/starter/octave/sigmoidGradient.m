function g = sigmoidGradient(z)
  % The slope of the sigmoid at each element of z.
  %
  % z is a number, a vector or a matrix, and g has the same shape.

  g = zeros(size(z));

  % Your code goes here.

end
