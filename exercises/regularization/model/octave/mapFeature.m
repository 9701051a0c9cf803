function out = mapFeature(X1, X2)
  % Every product of powers of X1 and X2 up to degree 6, in the handout's order.
  out = [];
  for degree = 0:6
    out = [out, X1(:) .^ (degree:-1:0) .* X2(:) .^ (0:degree)];
  end
end
