package memory

import "testing"

func TestEachDimensionCanBeTooLarge(t *testing.T) {
	for layer, fits := range map[Layer]bool{
		{784, 20000, 100, 60000}: true, {784, 500, 60000, 60000}: true,
		{784, 20000, 60000, 60000}: false, {20000, 20000, 1, 1}: false, {50000, 10, 1, 60000}: false,
	} {
		if err := layer.checkAgainst(8e9); (err == nil) != fits {
			t.Errorf("%+v: %v", layer, err)
		}
	}
}
