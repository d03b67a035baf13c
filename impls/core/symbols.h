/* Names for code addresses, and backtraces made of them. */
#pragma once

typedef struct {
    char text[384];
} code_name;

/* "free", or "./app(+0x11f4)" if its file has no name for it. */
code_name symbols_name_function(const void *function);

/* "./app(main+0x14) [+0x11f3]", for the call that returns there. addr2line takes the last part. */
code_name symbols_name_call(const void *return_address);

typedef struct {
    int depth;
    void *frames[32];
} call_stack;

call_stack call_stack_current(void);

/* On standard error. */
void call_stack_print(const call_stack *calls);
void call_stack_print_current(void);
