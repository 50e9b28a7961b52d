# Builds OpenCV's full-body cascade into pedestrian. Without it, only that app refuses to run.

FULLBODY := $(firstword $(wildcard $(foreach prefix,/usr /usr/local, \
    $(prefix)/share/opencv4/haarcascades/haarcascade_fullbody.xml)))
FULLBODY_FOUND := $(or $(FULLBODY),nowhere) by $(realpath $(dir $(PYTHON)))
$(eval $(call remember,fullbody,FULLBODY_FOUND))

# It is empty if the cascade, or a Python package that reads it, is not installed.
FULLBODY_PYTHON = PYTHONPATH=qemu "$(PYTHON)" -BP
$(OUT)/fullbody.inc: $(FULLBODY) qemu/antler/formats/cascade.py $(OUT)/fullbody
	if [ "$(FULLBODY)" ] && $(FULLBODY_PYTHON) -c 'import antler.formats.cascade' 2>/dev/null; then \
	    $(FULLBODY_PYTHON) -m antler.formats.cascade $(FULLBODY); fi >$@.new && mv $@.new $@

$(OUT)/apps/pacha/pedestrian/cascade.o: $(OUT)/fullbody.inc
$(OUT)/apps/pacha/pedestrian/cascade.o: OWN_FLAGS += -I$(OUT)
