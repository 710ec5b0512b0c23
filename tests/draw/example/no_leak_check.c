/* LeakSanitizer asks for this by name. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) { return 1; }
