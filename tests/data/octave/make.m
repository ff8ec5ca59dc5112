% Writes the files of this folder, as Octave's users save vectors and trees. Run `octave make.m` in it.
% The kept ones are from Octave 7.3.0 with statistics 1.5.3. tests/python/test_r_and_octave.py reads them.
pkg load statistics
% The usual header, without the date and the user's name.
save_header_format_string(["# Created by Octave " version]);

[j, i] = meshgrid(1:6, 1:9);
X = sin(i .* i .* j + j);
tokens = arrayfun(@(n) sprintf("wé%d", n), 1:9, "UniformOutput", false);
lengths = [4 5];
docs = {X(1:4, :), X(5:9, :)};
names = {"ash", "elm"};
about = "run 3";
save -hdf5 alone.h5 X
save -hdf5 lengths.h5 X lengths tokens
save -hdf5 cells.h5 docs names about
offsets = 0:3:9;
save -hdf5 range.h5 X offsets
result.value = X;
save -hdf5 field.h5 result
save vectors.txt X

Z = linkage(X, "ward");
csvwrite("tree-commas.csv", Z);
save -ascii tree-ascii.txt Z
save tree-default.txt Z
save -hdf5 tree-hdf5.h5 Z
save -v7 v7.mat Z
