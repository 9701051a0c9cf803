function v = variance(x)
  v = sum((x - average(x)) .^ 2) / (numel(x) - 1);
end
