/* What a run costs the host before and after a program's own work. */
int main(void) {
    return 0;
}
