function workspace = run_code(given)
  % Runs given.code with the other fields as variables. Returns every numeric variable.
  for [value, name] = given
    eval([name ' = value;']);
  end
  workspace.printed = ['>' evalc(code)];
  for name = who()'
    if isnumeric(eval(name{1}))
      workspace.(name{1}) = eval(name{1});
    end
  end
end
