//go:build !linux

package mapped

func supported() bool            { return false }
func mapFile(string, int) []byte { return nil }
func written([]byte) bool        { return true }
