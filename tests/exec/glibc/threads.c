// prints: thread 0: 1017 1 102 110
// prints: thread 1: 1017 1 102 116
// prints: thread 2: 1017 1 102 122
// prints: main: 17 0 100, calls 6, atomic 3000
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

extern __thread int exported_count;
extern int plain_total;
int count_in_library(int index);

__thread int steps = 17;
static __thread volatile char far_away[70000];
static atomic_short all_steps;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int seen[3][4];

static void *work(void *argument) {
  int index = (int)argument;
  for (int i = 0; i < 1000; i++) steps++, all_steps++;
  far_away[69000]++;
  pthread_mutex_lock(&lock);
  seen[index][3] = count_in_library(index) + count_in_library(index) - 99;
  pthread_mutex_unlock(&lock);
  seen[index][0] = steps, seen[index][1] = far_away[69000], seen[index][2] = exported_count;
  return 0;
}

int main(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, (void *)i);
  for (int i = 0; i < 3; i++) {
    pthread_join(threads[i], 0);
    printf("thread %d: %d %d %d %d\n", i, seen[i][0], seen[i][1], seen[i][2], seen[i][3]);
  }
  printf("main: %d %d %d, calls %d, atomic %d\n", steps, far_away[69000], exported_count, plain_total, all_steps);
}
