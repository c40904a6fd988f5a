CFLAGS = -O2 -Wall -Werror -MMD
CXXFLAGS = $(CFLAGS)
OBJECTS = src/main.o src/rows.o other/rows.o

program: $(OBJECTS)
	$(CXX) $^ -o $@

clean:
	rm -f program $(OBJECTS) $(OBJECTS:.o=.d)

-include $(OBJECTS:.o=.d)
