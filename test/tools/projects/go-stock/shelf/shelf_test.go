package shelf

import (
	"os"
	"testing"
)

func TestReorder(t *testing.T) {
	if Reorder(2, 5) != 3 {
		t.Fatal("wrong amount")
	}
}

func TestIsLow(t *testing.T) {
	t.Run("nearly gone", func(t *testing.T) {
		if !IsLow("salt", 1) {
			t.Fatal("not low")
		}
	})
	t.Run("fresh goods", func(t *testing.T) {
		t.Skip("shelf life is not modelled")
	})
}

func TestCount(t *testing.T) {
	if Count([]int{1, 2}) != 3 {
		t.Fatal("wrong total")
	}
}

func TestWriteOff(t *testing.T) {
	if os.Getenv("STOCK_DB") == "" {
		t.Skipf("AG-SKIP component=postgres test=%s reason=STOCK_DB is not set", t.Name())
	}
	if WriteOff(2, 3) != -6 {
		t.Fatal("wrong value")
	}
}
