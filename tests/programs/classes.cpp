// When objects are made and destroyed. It prints the same on Linux.
#include <new>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

struct Noisy {
    const char *name;
    explicit Noisy(const char *name) : name(name) {
        printf("+%s\n", name);
    }
    ~Noisy() {
        printf("-%s\n", name);
    }
};
static Noisy global("global");
static thread_local Noisy local("local");

struct Shape {
    virtual ~Shape() {}
    virtual int area() const = 0;
};
struct Square : Shape {
    Noisy part{"square"};
    int area() const override {
        return 9;
    }
};
struct alignas(256) Wide {
    char byte;
};

static int slowly() {
    usleep(1000);
    return puts("once");
}

static void *use_static(void *) {
    static int value = slowly();
    return &value;
}

static void *use_local(void *) {
    return (void *)local.name;
}

int main() {
    Shape *shape = new Square;
    printf("%d\n", shape->area());
    delete shape;
    Wide *wide = new Wide[3];
    printf("%d\n", (int)((uintptr_t)wide % 256));
    delete[] wide;
    volatile size_t huge = SIZE_MAX / 2 - 100;
    char *none = new (std::nothrow) char[huge];
    printf("%d\n", none == nullptr);
    alignas(Noisy) char place[sizeof(Noisy)];
    (new (place) Noisy("placed"))->~Noisy();

    pthread_t threads[3];
    for (pthread_t &thread : threads)
        pthread_create(&thread, nullptr, use_static, nullptr);
    for (pthread_t thread : threads)
        pthread_join(thread, nullptr);
    pthread_create(threads, nullptr, use_local, nullptr);
    pthread_join(threads[0], nullptr);
    puts(local.name);
}
