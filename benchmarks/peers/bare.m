% bare.m process|fork|warm STUDENT...: the cases' calls, unconfined and unjudged.
% Leaves each student's outputs in their folder. `fork` and `warm` print their seconds.
1;

function outputs = call(cases)
  outputs = cell(1, numel(cases));
  for k = 1:numel(cases)
    returned = cell(1, cases(k).count);
    [returned{:}] = feval(cases(k).part, cases(k).inputs{:});
    outputs{k} = returned;
  end
end

function run_student(student, cases)
  cd(student);
  outputs = call(cases);
  save('-v6', 'outputs.mat', 'outputs');
end

load('cases.mat');
words = argv();
[way, students] = deal(words{1}, words(2:end));
home = pwd();
run_student(students{1}, cases);
if ~strcmp(way, 'process')
  % That first run has loaded the libraries.
  seconds = 0;
  for k = 1:numel(students)
    cd(home);
    clear('-functions', cases.part, 'fmincg');
    if strcmp(way, 'warm')
      run_student(students{k}, cases);
      began = tic();
      call(cases);
    else
      began = tic();
      child = fork();
      if child == 0
        run_student(students{k}, cases);
        kill(getpid(), 9);  % Far quicker than exit.
      end
      waitpid(child);
    end
    seconds += toc(began);
  end
  printf('%.6f\n', seconds);
end
