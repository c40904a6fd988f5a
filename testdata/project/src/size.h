#define SIZE 40
