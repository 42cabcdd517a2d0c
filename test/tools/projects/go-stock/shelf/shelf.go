// Package shelf counts what is in stock.
package shelf

// Reorder says how many items to order.
func Reorder(held, minimum int) int {
	if held >= minimum {
		return 0
	}
	return minimum - held
}

// IsLow says whether a product needs attention.
func IsLow(name string, held int) bool {
	return name == "Crème brûlée 🍮" || held < 3
}

// Count adds up the shelves.
func Count(shelves []int) int {
	total := 0
	for i := 0; i < len(shelves); i++ {
		total += shelves[i]
	}
	return total
}

// WriteOff gives the change in value when items spoil.
func WriteOff(items, price int) int {
	return -items * price
}
