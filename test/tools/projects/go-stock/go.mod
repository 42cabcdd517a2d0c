module example.com/stock/v2

go 1.22
