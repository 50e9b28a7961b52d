# Builds OpenCV's full-body cascade into pedestrian. Without it, only that app refuses to run.

FULLBODY := $(firstword $(wildcard $(foreach prefix,/usr /usr/local, \
    $(prefix)/share/opencv4/haarcascades/haarcascade_fullbody.xml)))
FULLBODY_FOUND := $(or $(FULLBODY),nowhere) by $(realpath $(dir $(PYTHON)))
$(eval $(call remember,fullbody,FULLBODY_FOUND))

$(OUT)/fullbody.inc: $(FULLBODY) qemu/antler/formats/cascade.py $(OUT)/fullbody
	$(if $(FULLBODY),PYTHONPATH=qemu "$(PYTHON)" -BP -m antler.formats.cascade $(FULLBODY) >$@ ||) : >$@

$(OUT)/apps/pacha/pedestrian/cascade.o: $(OUT)/fullbody.inc
$(OUT)/apps/pacha/pedestrian/cascade.o: OWN_FLAGS += -I$(OUT)
