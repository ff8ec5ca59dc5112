# Writes the files of this folder, as R's users save vectors and trees. Run `Rscript make.R` in it.
# The kept ones are from R 4.2.2 with rhdf5 2.42.0 and hdf5r 1.3.8. tests/python/test_r_and_octave.py reads them.
unlink("*.h5")
x <- outer(1:9, 1:6, function(i, j) sin(i * i * j + j))
rownames(x) <- paste0("w", 1:9)

write.csv(x, "vectors.csv")
write.csv2(x, "vectors-semicolons.csv")
write.table(x, "vectors.txt")
rhdf5::h5write(x, "rhdf5.h5", "x")
rhdf5::h5write(rownames(x), "rhdf5.h5", "tokens")
rhdf5::h5write(as.vector(dist(x)), "distances.h5", "d")

# Rows 1 to 4 and 5 to 9 as two sets, the first padded with sevens.
padded <- array(7, c(2, 5, 6))
padded[1, 1:4, ] <- x[1:4, ]
padded[2, , ] <- x[5:9, ]
file <- hdf5r::H5File$new("hdf5r.h5", "w")
file[["x"]] <- padded
file[["mask"]] <- padded[, , 1] != 7
file[["names"]] <- c("ash", "elm")
file$close_all()

hc <- hclust(dist(x), "ward.D2")
tree <- cbind(hc$merge, hc$height)
write.csv(tree, "tree-matrix.csv")
write.table(tree, "tree-table.txt")
write(t(tree), "tree-bare.txt", ncolumns = 3)
capture.output(print(tree), file = "tree-printed.txt")
write.csv(data.frame(step = 1:8, hc[c("merge", "height")]), "tree-steps.csv")
write.csv2(data.frame(hc[c("height", "merge")]), "tree-height-first.csv")
write.csv(rev(data.frame(step = 1:8, hc[c("merge", "height")])), "tree-reversed.csv", row.names = FALSE)
rhdf5::h5write(tree, "tree-matrix.h5", "tree")
rhdf5::h5write(unclass(hc)[c("merge", "height", "order", "labels")], "tree-parts.h5", "hc")

write.csv(hc$merge, "no-heights.csv")
saveRDS(hc, "hclust.rds")
dput(hc, "hclust.txt")
