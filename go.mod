module dagbolt

go 1.26
