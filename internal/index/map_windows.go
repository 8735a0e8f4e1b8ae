package index

import "os"

// mapFile reads the file instead, because Windows would refuse to replace it while it is mapped.
func mapFile(path string) (data []byte, release func() error, err error) {
	data, err = os.ReadFile(path)
	return data, func() error { return nil }, err
}
