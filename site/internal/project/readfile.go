package project

import "os"

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxFileSize {
		return nil, errTooLarge
	}
	return os.ReadFile(path)
}
